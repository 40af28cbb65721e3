"""`redpoll.compat` beside an installed TensorFlow."""

import sys

from harness.installed import install_python_package, shell

SCRIPT = """
import numpy as np
import tensorflow as tf
import tensorflow.lite as lite
from tensorflow.lite.python.interpreter import Interpreter

double = tf.function(lambda x: 2 * x).get_concrete_function(tf.TensorSpec([2]))
converter = tf.lite.TFLiteConverter.from_concrete_functions([double], tf.Module())
converter.optimizations = [tf.lite.Optimize.DEFAULT]
converter.representative_dataset = lambda: [[np.float32([0, 4])]]
run = tf.lite.Interpreter(model_content=converter.convert()).get_signature_runner()
classes = {tf.lite.Interpreter, tf.compat.v1.lite.Interpreter, lite.Interpreter, Interpreter}
print([each.__module__ for each in classes], *run(x=np.float32([0, 4])).popitem()[1].round())
"""


def test_only_the_interpreter_is_replaced(tmp_path):
    (tmp_path / "main.py").write_text(SCRIPT)
    env = {"PYTHONPATH": str(install_python_package(tmp_path / "site"))}
    printed = shell([sys.executable, "-m", "redpoll.compat", "main.py"], tmp_path, env)
    assert printed.splitlines()[-1] == "['redpoll.interpreter'] 0.0 8.0"
