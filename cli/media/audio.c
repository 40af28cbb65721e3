/* Decodes with libsndfile, mixes the channels, and resamples with libsoxr. */
#include "audio.h"

#include <math.h>
#include <sndfile.h>
#include <soxr.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 1 << 30, ID3V1_BYTES = 128 };

enum {
  RIFF_HEADER_BYTES = 12,
  CHUNK_HEADER_BYTES = 8,
  /* A program that writes WAV to a pipe gives the length as 0, or as something above this. */
  LONGEST_REAL_LENGTH = 0x7f000000
};

typedef struct memory_file {
  const char *data;
  sf_count_t size, at;
  sf_count_t unknown_length_at; /* where a WAV's length of 0 is to be read as the largest, or 0 */
} memory_file;

static sf_count_t file_size(void *file) { return ((memory_file *)file)->size; }
static sf_count_t file_tell(void *file) { return ((memory_file *)file)->at; }

static sf_count_t file_seek(sf_count_t offset, int whence, void *user) {
  memory_file *file = user;
  const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->at : file->size;
  if (offset < -base || offset > SF_COUNT_MAX - base) return -1;
  return file->at = base + offset;
}

static sf_count_t file_read(void *to, sf_count_t count, void *user) {
  memory_file *file = user;
  if (count > file->size - file->at) count = file->size - file->at;
  if (count <= 0) return 0;
  memcpy(to, file->data + file->at, (size_t)count);
  for (int i = 0; file->unknown_length_at && i < 4; i++) {
    const sf_count_t index = file->unknown_length_at + i - file->at;
    if (index >= 0 && index < count) ((uint8_t *)to)[index] = 0xff;
  }
  file->at += count;
  return count;
}

static sf_count_t chunk_length(const char *chunk) {
  const uint8_t *bytes = (const uint8_t *)chunk + 4;
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (sf_count_t)bytes[3] << 24;
}

/* Where the header of the data chunk is, or 0 if this is no WAV or has none. */
static sf_count_t find_wav_data(const memory_file *file) {
  if (file->size < RIFF_HEADER_BYTES) return 0;
  if (memcmp(file->data, "RIFF", 4) != 0 || memcmp(file->data + 8, "WAVE", 4) != 0) return 0;
  for (sf_count_t at = RIFF_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= file->size;) {
    if (memcmp(file->data + at, "data", 4) == 0) return at;
    const sf_count_t length = chunk_length(file->data + at);
    at += CHUNK_HEADER_BYTES + length + length % 2;
  }
  return 0;
}

/* libsndfile believes a length of 0, and silently shortens one that the file does not hold. */
static exit_code check_wav_length(const char *name, memory_file *file) {
  const sf_count_t at = find_wav_data(file);
  if (!at) return SUCCESS;
  const sf_count_t stated = chunk_length(file->data + at);
  const sf_count_t present = file->size - at - CHUNK_HEADER_BYTES;
  if (stated > present && stated <= LONGEST_REAL_LENGTH) {
    return FAIL(BAD_INPUT, "%s: the sound is cut short: its data has %lld of %lld bytes", name,
                (long long)present, (long long)stated);
  }
  const bool is_finished = CHUNK_HEADER_BYTES + chunk_length(file->data) == file->size;
  if (stated == 0 && !is_finished) file->unknown_length_at = at + 4;
  return SUCCESS;
}

/* Some taggers append this MP3 tag to Ogg and FLAC too, where it would pass for damage. */
static sf_count_t size_without_tag(rp_string bytes) {
  const bool is_tagged =
      bytes.size > ID3V1_BYTES &&
      (memcmp(bytes.data, "OggS", 4) == 0 || memcmp(bytes.data, "fLaC", 4) == 0) &&
      memcmp(bytes.data + bytes.size - ID3V1_BYTES, "TAG", 3) == 0;
  return (sf_count_t)bytes.size - (is_tagged ? ID3V1_BYTES : 0);
}

static exit_code fail_as_too_long(const char *name) {
  return FAIL(BAD_INPUT, "%s: the sound is too long: the limit is %d samples", name, MAX_SAMPLES);
}

static exit_code fail_to_read(const char *name, SNDFILE *decoder) {
  /* libsndfile reports "does not exist" for a file that only starts like an MP3, such as UTF-16
   * text. */
  if (sf_error(decoder) == SF_ERR_UNRECOGNISED_FORMAT || strstr(sf_strerror(decoder), "not exist"))
    return FAIL(BAD_INPUT, "%s: it is no JPEG, PNG, .npy, .npz or sound file", name);
  return FAIL(BAD_INPUT, "%s: the sound cannot be read: %s", name, sf_strerror(decoder));
}

/* Grows the samples as they arrive, so a wrong count in a header costs no memory. It reads little
 * at a time, because the decoder drops what a read finds beyond the stated length. */
static exit_code read_frames(const char *name, SNDFILE *decoder, audio *sound) {
  enum { STEP = 576 };
  const size_t channels = (size_t)sound->channels, most = MAX_SAMPLES / channels;
  for (size_t room = 0, count = STEP; count == STEP; sound->frames += count) {
    if (sound->frames > most) return fail_as_too_long(name);
    if (sound->frames + STEP > room) {
      room = STEP + (2 * sound->frames < most ? 2 * sound->frames : most);
      float *grown = realloc(sound->samples, room * channels * sizeof *grown);
      if (!grown) return FAIL(SYSTEM_FAILURE, "%s: out of memory", name);
      sound->samples = grown;
    }
    count = (size_t)sf_readf_float(decoder, sound->samples + sound->frames * channels, STEP);
    if (sf_error(decoder)) return fail_to_read(name, decoder);
  }
  return sound->frames > most ? fail_as_too_long(name) : SUCCESS;
}

static exit_code check_frames(const char *name, const SF_INFO *info, const audio *sound) {
  /* An MP3's count may be an estimate, and a stream has none. */
  const bool is_count_exact =
      (info->format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG && info->frames != SF_COUNT_MAX;
  if (is_count_exact && (sf_count_t)sound->frames < info->frames) {
    return FAIL(BAD_INPUT, "%s: the sound is cut short or damaged: it has %zu of %lld frames", name,
                sound->frames, (long long)info->frames);
  }
  /* An Ogg file's sample count is on its last page. */
  if ((info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG && info->frames == SF_COUNT_MAX)
    return FAIL(BAD_INPUT, "%s: the sound is cut short or damaged: its end is missing", name);
  if (!sound->frames) return FAIL(BAD_INPUT, "%s: the sound is empty", name);
  for (size_t i = 0; i < sound->frames * sound->channels; i++) {
    if (!isfinite(sound->samples[i]))
      return FAIL(BAD_INPUT, "%s: sample %zu of the sound is not a finite number", name, i);
  }
  return SUCCESS;
}

/* The decoder stops at the length that an MP3 states or seems to have, and says nothing. Only tags
 * may follow that point, and a tag that starts with "ID3" comes before more sound. */
static exit_code check_mp3_end(const char *name, const memory_file *file) {
  const uint8_t *rest = (const uint8_t *)file->data + file->at;
  enum { LONGEST_FRAME = 2881 };
  const bool goes_on = file->size - file->at > LONGEST_FRAME &&
                       ((rest[0] == 0xff && rest[1] >= 0xe0) || memcmp(rest, "ID3", 3) == 0);
  if (!goes_on) return SUCCESS;
  return FAIL(BAD_INPUT,
              "%s: only a part of this MP3 can be read, since it is joined from several or does "
              "not state its length; convert it to WAV or FLAC",
              name);
}

static exit_code read_sound(const char *name, rp_string bytes, audio *sound) {
  memory_file file = {.data = bytes.data, .size = size_without_tag(bytes)};
  TRY(check_wav_length(name, &file));
  SF_VIRTUAL_IO io = {
      .get_filelen = file_size, .seek = file_seek, .read = file_read, .tell = file_tell};
  SF_INFO info = {0};
  SNDFILE *decoder = sf_open_virtual(&io, SFM_READ, &info, &file);
  if (!decoder) return fail_to_read(name, NULL);
  sound->channels = info.channels;
  sound->rate = info.samplerate;
  const exit_code code = read_frames(name, decoder, sound);
  sf_close(decoder);
  TRY(code);
  if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG) TRY(check_mp3_end(name, &file));
  return check_frames(name, &info, sound);
}

static exit_code mix(const char *name, int channels, audio *sound) {
  if (channels == sound->channels) return SUCCESS;
  if (channels != 1 && sound->channels != 1) {
    return FAIL(BAD_INPUT, "%s: the sound has %d channels, which cannot be mixed to %d", name,
                sound->channels, channels);
  }
  if (sound->frames > (size_t)(MAX_SAMPLES / channels)) return fail_as_too_long(name);
  float *mixed = allocate(sound->frames * channels, sizeof *mixed);
  if (!mixed) return SYSTEM_FAILURE;
  for (size_t i = 0; i < sound->frames; i++) {
    double sum = 0;
    for (int c = 0; c < sound->channels; c++) sum += sound->samples[i * sound->channels + c];
    for (int c = 0; c < channels; c++) mixed[i * channels + c] = (float)(sum / sound->channels);
  }
  free(sound->samples);
  sound->samples = mixed;
  sound->channels = channels;
  return SUCCESS;
}

static exit_code resample(const char *name, int rate, audio *sound) {
  if (rate == 0 || rate == sound->rate) return SUCCESS;
  const double room = ceil((double)sound->frames * rate / sound->rate);
  if (room * sound->channels > MAX_SAMPLES) return fail_as_too_long(name);
  float *samples = allocate((size_t)room * sound->channels, sizeof *samples);
  if (!samples) return SYSTEM_FAILURE;
  const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
  size_t frames = 0;
  const soxr_error_t problem =
      soxr_oneshot(sound->rate, rate, (unsigned)sound->channels, sound->samples, sound->frames,
                   NULL, samples, (size_t)room, &frames, NULL, &quality, NULL);
  free(sound->samples);
  sound->samples = samples;
  sound->frames = frames;
  sound->rate = rate;
  if (problem) return FAIL(BAD_INPUT, "%s: the sound cannot be resampled: %s", name, problem);
  return frames ? SUCCESS : FAIL(BAD_INPUT, "%s: the sound is empty at %d Hz", name, rate);
}

/* Float files, lossy codecs and the resampler's filter can all overshoot. */
static void clip(audio *sound) {
  for (size_t i = 0; i < sound->frames * sound->channels; i++)
    sound->samples[i] = fminf(fmaxf(sound->samples[i], -1), 1);
}

exit_code audio_decode(const char *name, rp_string bytes, int channels, int rate, audio *result) {
  *result = (audio){0};
  TRY(read_sound(name, bytes, result));
  TRY(mix(name, channels, result));
  TRY(resample(name, rate, result));
  clip(result);
  return SUCCESS;
}
