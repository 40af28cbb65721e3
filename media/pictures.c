/* redpoll-pictures: reads and writes pictures, and sets text, with libvips. */
#include <string.h>
#include <vips/vips.h>

#include "helper.h"

enum { COLOURS = 3 };

/* libvips would also hand a file to ImageMagick or to a PDF renderer, which no input should reach.
 */
static const char *const loaders[] = {"jpegload_source", "pngload_source",  "webpload_source",
                                      "gifload_source",  "tiffload_source", "heifload_source",
                                      "jxlload_source",  "ppmload_source"};

static void ignore(const char *domain, GLogLevelFlags level, const char *message, void *user) {
  (void)domain, (void)level, (void)message, (void)user;
}

void start_library(void) {
  g_log_set_default_handler(ignore, NULL);
  if (VIPS_INIT("redpoll-pictures")) vips_error_exit(NULL);
  vips_cache_set_max(0);
}

static const char *library_error(void) {
  const char *text = vips_error_buffer();
  text += strspn(text, "\n");
  text = reason("%.*s", (int)strcspn(text, "\n"), *text ? text : "it is damaged");
  vips_error_clear();
  return text;
}

static const char *find_loader(VipsSource *source) {
  for (size_t i = 0; i < G_N_ELEMENTS(loaders); i++) {
    if (vips_type_find("VipsOperation", loaders[i]) && vips_source_rewind(source) == 0 &&
        vips_foreign_is_a_source(loaders[i], source))
      return loaders[i];
  }
  return NULL;
}

/* Grey, inks and transparency become RGB over white, by the plain formulas and no colour profile.
 */
static void convert(VipsImage *image, const void *stored, uint8_t *rgb) {
  const int bands = vips_image_get_bands(image);
  const bool is_wide = vips_image_get_format(image) == VIPS_FORMAT_USHORT,
             has_inks = vips_image_get_interpretation(image) == VIPS_INTERPRETATION_CMYK &&
                        bands > COLOURS;
  const int alpha = has_inks ? COLOURS + 1 : bands >= COLOURS ? COLOURS : 1;
  for (size_t i = 0; i < VIPS_IMAGE_N_PELS(image); i++) {
    int levels[COLOURS + 2] = {0};
    for (int band = 0; band < VIPS_MIN(bands, COLOURS + 2); band++) {
      const size_t at = i * (size_t)bands + (size_t)band;
      levels[band] = is_wide ? ((const uint16_t *)stored)[at] >> 8 : ((const uint8_t *)stored)[at];
    }
    const int share = bands > alpha ? levels[alpha] : 255;
    for (int c = 0; c < COLOURS; c++) {
      const int level = has_inks ? ((255 - levels[c]) * (255 - levels[COLOURS]) + 127) / 255
                                 : levels[bands >= COLOURS ? c : 0];
      *rgb++ = (uint8_t)((level * share + 255 * (255 - share) + 127) / 255);
    }
  }
}

/* libjpeg only warns when it makes pixels up, and also of stray bytes, which do no harm. libvips
 * forgets a failure in a PNG's last rows. */
static bool has_lost_pixels(void) {
  const char *warning = vips_error_buffer();
  return strstr(warning, "Premature end") || strstr(warning, "read error") ||
         (strstr(warning, "Corrupt JPEG") && !strstr(warning, "extraneous"));
}

static const char *send_picture(VipsImage *image) {
  const int width = vips_image_get_width(image), height = vips_image_get_height(image);
  const VipsBandFormat format = vips_image_get_format(image);
  if (format != VIPS_FORMAT_UCHAR && format != VIPS_FORMAT_USHORT)
    return "its pixels are not of 8 or 16 bits";
  size_t size;
  uint8_t *stored = vips_image_write_to_memory(image, &size), *rgb = stored;
  if (!stored || has_lost_pixels()) {
    g_free(stored);
    return library_error();
  }
  if (vips_image_get_bands(image) != COLOURS || format != VIPS_FORMAT_UCHAR) {
    rgb = g_malloc(size = (size_t)width * (size_t)height * COLOURS);
    convert(image, stored, rgb);
    g_free(stored);
  }
  answer((media_message){.kind = MEDIA_OPENED}, NULL);
  answer((media_message){MEDIA_FRAME, width, height, (uint32_t)size, 0}, rgb);
  answer((media_message){.kind = MEDIA_DONE}, NULL);
  g_free(rgb);
  return NULL;
}

/* ImageMagick writes a PNG's EXIF chunk after the pixels, where libvips does not look for it. */
static VipsSource *move_exif_forward(VipsSource *source) {
  enum { FIRST_CHUNK = 8, HEADER_END = 33, FRAMING = 12 };
  size_t size;
  const uint8_t *png = vips_source_map(source, &size);
  for (size_t at = FIRST_CHUNK, length; png && at + FRAMING <= size; at += length) {
    uint32_t stored;
    memcpy(&stored, png + at, sizeof stored);
    if (GUINT32_FROM_BE(stored) > size - at - FRAMING) break;
    length = GUINT32_FROM_BE(stored) + FRAMING;
    if (at <= HEADER_END || memcmp(png + at + sizeof stored, "eXIf", 4) != 0) continue;
    VipsBlob *moved = vips_blob_copy(png, size);
    uint8_t *bytes = VIPS_AREA(moved)->data;
    memcpy(bytes + HEADER_END, png + at, length);
    memcpy(bytes + HEADER_END + length, png + HEADER_END, at - HEADER_END);
    VipsSource *result = vips_source_new_from_blob(moved);
    vips_area_unref(VIPS_AREA(moved));
    vips_object_local(source, result);
    return result;
  }
  return source;
}

static const char *read_picture(VipsSource *source) {
  VipsImage *made[3] = {0};
  const char *loader = find_loader(source);
  if (!loader) {
    answer((media_message){.kind = MEDIA_FOREIGN}, NULL);
    return NULL;
  }
  vips_error_clear();
  if (strcmp(loader, "pngload_source") == 0) source = move_exif_forward(source);
  if (vips_source_rewind(source) ||
      vips_call(loader, source, &made[0], "fail_on", VIPS_FAIL_ON_ERROR, "memory", TRUE, NULL))
    return library_error();
  const char *problem = check_size(vips_image_get_width(made[0]), vips_image_get_height(made[0]));
  if (!problem && vips_autorot(made[0], &made[1], NULL)) problem = library_error();
  const VipsInterpretation space = vips_image_get_interpretation(made[0]);
  const bool is_lab = space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ ||
                      space == VIPS_INTERPRETATION_LABS;
  if (!problem && is_lab && vips_colourspace(made[1], &made[2], VIPS_INTERPRETATION_sRGB, NULL))
    problem = library_error();
  if (!problem) problem = send_picture(made[1 + is_lab]);
  for (int i = 0; i < 3; i++) VIPS_UNREF(made[i]);
  return problem;
}

static const char *write_picture(const char *path, const char *suffix, const media_message *frame,
                                 const char *pixels) {
  VipsImage *image = vips_image_new_from_memory(pixels, frame->size, frame->first, frame->second,
                                                COLOURS, VIPS_FORMAT_UCHAR);
  VipsTarget *target = vips_target_new_to_file(path);
  const bool is_lossy =
      g_ascii_strncasecmp(suffix, ".jp", 3) == 0 || g_ascii_strcasecmp(suffix, ".webp") == 0;
  const bool has_failed =
      !image || !target ||
      vips_image_write_to_target(image, suffix, target, is_lossy ? "Q" : NULL, 90, NULL);
  VIPS_UNREF(image);
  VIPS_UNREF(target);
  return has_failed ? library_error() : NULL;
}

/* Pango would read markup in the text. */
static const char *typeset(const char *text, int height) {
  char *valid = g_utf8_make_valid(text, -1), *escaped = g_markup_escape_text(valid, -1), font[32];
  g_snprintf(font, sizeof font, "sans %dpx", height);
  VipsImage *ink = NULL;
  size_t size;
  void *pixels =
      vips_text(&ink, escaped, "font", font, NULL) ? NULL : vips_image_write_to_memory(ink, &size);
  if (pixels)
    answer((media_message){MEDIA_FRAME, vips_image_get_width(ink), vips_image_get_height(ink),
                           (uint32_t)size, 0},
           pixels);
  const char *problem = pixels ? NULL : library_error();
  VIPS_UNREF(ink);
  g_free(pixels);
  g_free(escaped);
  g_free(valid);
  return problem;
}

const char *serve(const media_message *request, const char *bytes) {
  static char *path, *suffix;
  if (request->kind == MEDIA_TYPESET) return typeset(bytes, request->first);
  if (request->kind == MEDIA_OPEN_PICTURES) {
    VipsSource *source = vips_source_new_from_file(bytes);
    const char *problem = source ? read_picture(source) : library_error();
    VIPS_UNREF(source);
    return problem;
  }
  if (request->kind == MEDIA_CREATE) {
    g_free(path);
    g_free(suffix);
    path = g_strdup(bytes);
    suffix = g_strdup(bytes + strlen(bytes) + 1);
  }
  const char *problem =
      request->kind == MEDIA_PUT ? write_picture(path, suffix, request, bytes) : NULL;
  if (!problem) answer((media_message){.kind = MEDIA_DONE}, NULL);
  return problem;
}
