/* A plug-in's entry points, one for each host. They share a file so that the linker takes all of
 * them or none. */
#include "base/system.h"
#include "hosts/litert/delegate.h"
#include "hosts/plugin.h"
#include "hosts/tensorflow/registration.h"

RP_ENTRY_POINT const rp_plugin *redpoll_plugin(void);
RP_ENTRY_POINT TfLiteDelegate *tflite_plugin_create_delegate(const char *const *keys,
                                                             const char *const *values,
                                                             size_t count,
                                                             void (*report)(const char *message));
RP_ENTRY_POINT void tflite_plugin_destroy_delegate(TfLiteDelegate *delegate);

const char rp_plugin_adapters = 0;

const rp_plugin *redpoll_plugin(void) { return &rp_this_plugin; }

TfLiteDelegate *tflite_plugin_create_delegate(const char *const *keys, const char *const *values,
                                              size_t count, void (*report)(const char *message)) {
  (void)values;
  const rp_status status =
      count ? RP_FAIL(RP_UNSUPPORTED, "it takes no options, but was given \"%.80s\"", keys[0])
            : rp_check_plugin(&rp_this_plugin);
  TfLiteDelegate *delegate = status == RP_OK ? rp_litert_create_delegate() : NULL;
  if (delegate || !report) return delegate;
  rp_error_prefix(RP_PLUGIN_PREFIX);
  report(rp_error_message());
  return NULL;
}

void tflite_plugin_destroy_delegate(TfLiteDelegate *delegate) { rp_free(delegate); }

__attribute__((constructor)) static void on_load(void) { rp_tensorflow_register(); }
