"""redpoll/tasks.h through ctypes."""

import ctypes as c
import functools
import sys

from . import _library
from ._library import Limits, Options, Shape, String, View

KINDS = (None, "tensor", "classes", "detections", "mask", "landmarks", "embedding", "picture")
TENSOR, PICTURE, SOUND, TEXT = range(4)
RGB, GREY = 0, 4
REMAINING_INPUTS = -1

Note = c.CFUNCTYPE(None, c.c_char_p, c.c_void_p)


class TaskOptions(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("interpreter", c.POINTER(Options)),
        ("limits", c.POINTER(Limits)),
        ("signature", c.c_char_p),
        ("kind", c.c_int),
        ("labels", c.c_char_p),
        ("labels_size", c.c_size_t),
        ("vocabulary", c.c_char_p),
        ("vocabulary_size", c.c_size_t),
        ("labels_name", c.c_char_p),
        ("vocabulary_name", c.c_char_p),
        ("locale", c.c_char_p),
        ("mean_count", c.c_int),
        ("std_count", c.c_int),
        ("mean", c.c_float * 4),
        ("std", c.c_float * 4),
        ("width", c.c_int),
        ("height", c.c_int),
        ("sample_rate", c.c_int),
        ("top", c.c_int),
        ("has_threshold", c.c_bool),
        ("threshold", c.c_float),
        ("output_range", c.c_float * 2),
        ("no_blendshapes", c.c_bool),
        ("confidences", c.c_bool),
        ("keep_outputs", c.c_bool),
        ("guess", c.c_bool),
        ("note", Note),
        ("user", c.c_void_p),
        ("spelling", c.c_int),
    )


class Picture(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("pixels", c.c_void_p),
        ("width", c.c_int),
        ("height", c.c_int),
        ("row_bytes", c.c_size_t),
        ("format", c.c_int),
        ("is_frame", c.c_bool),
        ("seconds", c.c_double),
    )


class Sound(c.Structure):
    _fields_ = (
        ("size", c.c_size_t),
        ("samples", c.c_void_p),
        ("frames", c.c_size_t),
        ("channels", c.c_int),
        ("sample_rate", c.c_int),
        ("has_more", c.c_bool),
        ("is_live", c.c_bool),
    )


class Result(c.Structure):
    _fields_ = (
        ("row", c.c_int),
        ("class_index", c.c_int),
        ("label", c.c_char_p),
        ("score", c.c_float),
        ("box", c.c_float * 4),
        ("point_count", c.c_int),
        ("points", c.c_void_p),
        ("world_points", c.c_void_p),
        ("blendshape_count", c.c_int),
        ("blendshape_names", c.POINTER(c.c_char_p)),
        ("blendshapes", c.POINTER(c.c_float)),
        ("mask", c.c_void_p),
        ("mask_box", c.c_int * 4),
        ("peak", c.c_float),
        ("peak_seconds", c.c_double),
    )


class Answer(c.Structure):
    _fields_ = (
        ("kind", c.c_int),
        ("name", c.c_char_p),
        ("tensor", c.POINTER(View)),
        ("count", c.c_size_t),
        ("results", c.POINTER(c.POINTER(Result))),
        ("rows", c.c_int),
        ("windows", c.c_size_t),
        ("seconds", c.c_double),
        ("duration", c.c_double),
        ("edge_count", c.c_int),
        ("edges", c.c_void_p),
        ("width", c.c_int),
        ("height", c.c_int),
        ("classes", c.c_void_p),
        ("confidences", c.c_void_p),
        ("pixels", c.c_void_p),
        ("embedding", c.c_void_p),
        ("length", c.c_size_t),
    )


Typesetter = c.CFUNCTYPE(c.c_bool, c.c_char_p, c.c_int, c.POINTER(Picture), c.c_void_p)


@functools.cache
def tasks() -> c.CDLL:
    """It is loaded only for those who use it."""
    handle, result, status, number = c.c_void_p, c.POINTER(c.c_void_p), c.c_int, c.c_int
    options, picture = c.POINTER(TaskOptions), c.POINTER(Picture)
    prototypes: dict[str, tuple[object, ...]] = {
        "rp_task_open": (status, c.c_char_p, options, result),
        "rp_task_from_buffer": (status, c.c_char_p, c.c_size_t, options, result),
        "rp_task_destroy": (None, handle),
        "rp_task_runner": (handle, handle),
        "rp_task_input_medium": (number, handle, number),
        "rp_task_set_picture": (status, handle, number, picture),
        "rp_task_set_text": (status, handle, number, String),
        "rp_task_set_tensor": (status, handle, number, number, c.POINTER(Shape), c.c_void_p),
        "rp_task_add_sound": (status, handle, number, c.POINTER(Sound)),
        "rp_task_next_window": (status, handle, c.POINTER(c.c_bool)),
        "rp_task_summarize": (status, handle),
        "rp_task_run": (status, handle),
        "rp_task_reset": (None, handle),
        "rp_task_answer_count": (number, handle),
        "rp_task_answer": (c.POINTER(Answer), handle, number),
        "rp_task_draw": (status, handle, picture, Typesetter, c.c_void_p),
        "rp_similarity": (c.c_float, c.c_void_p, c.c_void_p, c.c_size_t),
    }
    return _library.bind("redpoll_tasks", prototypes)


@functools.cache
def core() -> c.CDLL:
    """The core library that the tasks run on. Another copy may have been loaded before ours."""
    if sys.platform == "win32":
        return _library.library
    text, handle = c.c_char_p, c.c_void_p
    prototypes: dict[str, tuple[object, ...]] = {
        "rp_error_message": (text,),
        "rp_runner_input_count": (c.c_int, handle),
        "rp_runner_input_name": (text, handle, c.c_int),
    }
    return _library.bind("redpoll_tasks", prototypes)


def check(status: int) -> None:
    _library.check(status, core())
