"""open_wake_word.py SOUND.wav MODELS: openwakeword's best score for each of two words, as JSON."""

import json
import sys

from openwakeword.model import Model

sound, folder = sys.argv[1:]
model = Model(
    [f"{folder}/{name}_v0.1.tflite" for name in ("alexa", "hey_jarvis")],
    melspec_model_path=f"{folder}/melspectrogram.tflite",
    embedding_model_path=f"{folder}/embedding_model.tflite",
)
frames = model.predict_clip(sound)
print(json.dumps({word: max(float(frame[word]) for frame in frames) for word in frames[0]}))
