"""Converts PyTorch models from Hugging Face into test cases: see scripts/torch_models.sh."""
