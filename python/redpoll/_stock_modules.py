"""The modules of LiteRT's packages that Redpoll serves. tools/dist makes wheels from this too."""

_COMPILED_MODEL = (
    *("compiled_model", "tensor_buffer", "environment", "hardware_accelerator", "options"),
    *(
        "cpu_kernel_mode",
        "cpu_options",
        "gpu_options",
        "intel_openvino_options",
        "qualcomm_options",
    ),
)

# For each package and each of its modules, Redpoll's module that has the same names.
MODULES = {
    "tflite_runtime": {"interpreter": "redpoll.interpreter"},
    "ai_edge_litert": {
        "interpreter": "redpoll.interpreter",
        "_pywrap_tfl_calibration": "redpoll._calibration",
        **dict.fromkeys(_COMPILED_MODEL, "redpoll.compiled_model"),
    },
}
