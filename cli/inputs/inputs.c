/* Tells what kind of file an input is given, by its contents. */
#include "inputs.h"

#include <stdlib.h>
#include <unistd.h>

#include "../elements.h"
#include "../npy.h"
#include "../tensor_text.h"
#include "feeds.h"

feed feed_of(session *opened, int index) {
  input_source *source = &opened->sources[index];
  return (feed){opened, index, source, source->path, rp_runner_input_name(opened->runner, index)};
}

exit_code refuse_kind(const feed *in, const char *what) {
  const rp_tensor *stored = in->source->stored.view;
  return FAIL(BAD_INPUT, "%s: input \"%s\" is %s %s, which is no %s; give it a .npy file", in->name,
              in->input_name, rp_type_name(stored->type), SHAPE_TEXT(&stored->shape), what);
}

exit_code stage_input(const feed *in, const rp_shape *shape, rp_tensor *staged) {
  TRY(check(rp_runner_resize(in->opened->runner, in->index, shape), BAD_INPUT));
  *staged = *rp_runner_input(in->opened->runner, in->index);
  staged->data = allocate(staged->bytes, 1);
  return staged->data ? SUCCESS : SYSTEM_FAILURE;
}

exit_code deliver_input(const feed *in, rp_tensor *staged, exit_code so_far) {
  if (so_far == SUCCESS)
    so_far = check(rp_runner_set_input(in->opened->runner, in->index, staged->type, staged->data,
                                       staged->bytes),
                   BAD_INPUT);
  free(staged->data);
  staged->data = NULL;
  return so_far;
}

static exit_code feed_contents(const feed *in, file_bytes *contents) {
  const rp_string bytes = view_of(*contents);
  const bool is_npz = starts_with(bytes, "PK\3\4");
  input_kind *kind = &in->source->kind;
  if (is_npz || starts_with(bytes, NPY_MAGIC) || has_suffix(in->name, ".npy")) {
    *kind = ARRAY;
    return (is_npz ? feed_npz : feed_npy)(in, bytes);
  }
  if (starts_with(bytes, "\xff\xd8") || starts_with(bytes, "\x89PNG")) {
    *kind = PICTURE;
    return feed_picture(in, bytes);
  }
  if (starts_with(bytes, "version https://git-lfs"))
    return FAIL(BAD_INPUT, "%s: it is a Git LFS pointer; `git lfs pull` fetches the file",
                in->name);
  *kind = takes_text(in) ? TEXT : AUDIO;
  if (*kind == TEXT) return feed_text(in, contents);
  return bytes.size ? feed_audio(in, bytes) : FAIL(BAD_INPUT, "%s: it is empty", in->name);
}

/* A mistyped file name must not be fed to a text model as if it were a sentence. */
static bool is_text_itself(const char *word) {
  if (access(word, F_OK) == 0) return false;
  const char *dot = strrchr(word, '.');
  const bool has_extension =
      dot && dot[1] && !dot[1 + strspn(dot + 1, "abcdefghijklmnopqrstuvwxyzTX")];
  return !has_extension && (strchr(word, ' ') || !strpbrk(word, RP_SEPARATORS));
}

static exit_code load_input(feed in) {
  file_bytes contents = {0};
  exit_code code = SYSTEM_FAILURE;
  if (takes_text(&in) && is_text_itself(in.name)) {
    contents = (file_bytes){allocate(strlen(in.name) + 1, 1), strlen(in.name)};
    in.source->kind = TEXT;
    if (contents.data) memcpy(contents.data, in.name, contents.size);
    if (contents.data) code = feed_text(&in, &contents);
  } else {
    code = read_file(in.name, &contents);
    if (code == SUCCESS) code = feed_contents(&in, &contents);
  }
  free(contents.data);
  return code;
}

exit_code load_inputs(session *opened) {
  for (int i = 0; i < opened->inputs.count; i++) {
    opened->sources[i].window_count = 0;
    if (opened->sources[i].path) TRY(load_input(feed_of(opened, i)));
  }
  return session_prepare(opened);
}

exit_code fill_inputs(session *opened) {
  TRY(assign_inputs(opened, false));
  TRY(resize_layers(opened));
  TRY(load_inputs(opened));
  return synthesize_inputs(opened);
}
