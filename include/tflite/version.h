/* The release of TensorFlow Lite that programs may take this for, as TfLiteVersion gives it. */
#ifndef REDPOLL_TFLITE_VERSION_H
#define REDPOLL_TFLITE_VERSION_H

#define TFLITE_SCHEMA_VERSION (3)
#define TFLITE_VERSION_STRING "2.19.1"
#define TFLITE_EXTENSION_APIS_VERSION_STRING TFLITE_VERSION_STRING
#define TF_MAJOR_VERSION 2
#define TF_MINOR_VERSION 19
#define TF_PATCH_VERSION 1

#endif
