#include "settings.h"

#include <math.h>
#include <stddef.h>

#include "option_values.h"

enum { MOST_THREADS = 256, CHAT_THREADS = 4, MOST_RUNS = 100 * 1000 * 1000, HIGHEST_RATE = 768000 };

enum { LANGUAGE = CHAT_OPTIONS | TOKEN_BENCH_OPTIONS };

#define AT(field) offsetof(settings, field)
#define PLAIN(group, name, value_name, read, offset, help) \
  { group, name, value_name, read, offset, help, 0, 0 }
#define FLAG(group, name, field, help) PLAIN(group, name, NULL, NULL, AT(field), help)
#define WORD(group, name, value_name, field, help) \
  PLAIN(group, name, value_name, read_word, AT(field), help)
#define COUNT(group, name, field, least, most, help) \
  { group, name, "N", read_count, AT(field), help, least, most }
#define SWITCH(name, field, help) PLAIN(BENCH_OPTIONS, name, NULL, read_switch, AT(field), help)

static const option options[] = {
    WORD(MODEL_OPTIONS, "--signature", "NAME", signature,
         "use this signature instead of the main graph"),
    PLAIN(MODEL_OPTIONS | LANGUAGE, "--ops", "PATH", read_repeated, AT(plugins),
          "load a plug-in with custom operators; may be repeated"),
    WORD(MODEL_OPTIONS, "--folder", "DIR", folder,
         "let the model read weights from files in this folder"),
    COUNT(RUNNING_OPTIONS, "--threads", threads, 1, MOST_THREADS,
          "use N threads (default 1, and 4 in a chat)"),
    PLAIN(RUNNING_OPTIONS, "--backend", "NAME", read_backend, AT(backend),
          "run on cpu, gpu, cuda or opencl; add -only to forbid the CPU"),
    FLAG(RUNNING_OPTIONS, "--float16", allows_float16,
         "allow float16 on a device, and in Arm's GEMMs"),
    WORD(RUNNING_OPTIONS, "--weight-cache", "PATH", weight_cache,
         "keep packed weights in this file or folder, to start faster"),

    PLAIN(INPUT_OPTIONS, "--size", "WxH", read_size, AT(size),
          "resize pictures, and the input, to this"),
    PLAIN(INPUT_OPTIONS, "--mean", "M[,M,M]", read_means, AT(mean),
          "subtract this from pixels of 0 to 255"),
    PLAIN(INPUT_OPTIONS, "--std", "S[,S,S]", read_deviations, AT(deviation),
          "and then divide them by this"),
    COUNT(INPUT_OPTIONS, "--sample-rate", sample_rate, 1, HIGHEST_RATE,
          "the model takes sound at N Hz"),
    WORD(INPUT_OPTIONS, "--vocabulary", "FILE", vocabulary,
         "a list of words, or a SentencePiece model"),
    WORD(INPUT_OPTIONS | INSPECT_OPTIONS, "--input_layer", "A,B", layers,
         "the inputs to resize (default: all, in order)"),
    WORD(INPUT_OPTIONS | INSPECT_OPTIONS, "--input_layer_shape", "1,8:2", layer_shapes,
         "their shapes; -1 follows the file"),

    WORD(RESULT_OPTIONS, "--labels", "FILE", labels,
         "name the classes from a text, JSON, YAML or CSV file"),
    WORD(RESULT_OPTIONS, "--locale", "NAME", locale,
         "use the model's labels in this language, such as fr"),
    PLAIN(RESULT_OPTIONS, "--kind", "KIND", read_kind, AT(kind),
          "read the outputs as classes, a mask, an embedding..."),
    PLAIN(RESULT_OPTIONS, "--output-range", "B,W", read_range, AT(output_range),
          "black and white, in a picture that comes out"),
    FLAG(RESULT_OPTIONS, "--timeline", has_timeline,
         "show each window of a sound, instead of their mean"),
    COUNT(RESULT_OPTIONS, "--top", top, 1, INT32_MAX,
          "show at most N results (default 5 classes, all boxes)"),
    PLAIN(RESULT_OPTIONS, "--threshold", "SCORE", read_score, AT(threshold),
          "hide results with lower scores"),
    FLAG(RESULT_OPTIONS, "--raw", is_raw, "show the outputs as tensors, without interpreting them"),
    FLAG(RESULT_OPTIONS, "--json", as_json, "print a line of JSON for each input"),
    WORD(RESULT_OPTIONS, "--draw", "PATH", drawing,
         "draw the results into a picture, a video or a folder"),
    WORD(RESULT_OPTIONS, "--output", "FILE", output_file, "also write the outputs to an .npz file"),
    WORD(RESULT_OPTIONS, "--output-dir", "DIR", output_dir,
         "also write each output to DIR/NUMBER_NAME.npy"),

    COUNT(BENCH_OPTIONS | TOKEN_BENCH_OPTIONS, "--runs", runs, 1, MOST_RUNS,
          "time exactly N calls"),
    PLAIN(BENCH_OPTIONS, "--seconds", "S", read_seconds, AT(seconds),
          "time calls for S seconds (default 1)"),
    FLAG(BENCH_OPTIONS | TOKEN_BENCH_OPTIONS, "--profile", profiles,
         "also show each node's time, kernel and rate"),
    WORD(BENCH_OPTIONS, "--trace", "FILE", trace, "write some calls as JSON that Perfetto opens"),
    COUNT(TOKEN_BENCH_OPTIONS, "--prefill", prefill_tokens, 2, INT32_MAX,
          "time a prompt of N tokens (default 256)"),
    COUNT(TOKEN_BENCH_OPTIONS, "--decode", decode_tokens, 1, INT32_MAX,
          "and then N steps of decoding (default 128)"),
    FLAG(TOKEN_BENCH_OPTIONS, "--json", as_json, "print a language model's figures as JSON"),
    /* The spellings that TensorFlow Lite's benchmark_model uses. */
    WORD(BENCH_OPTIONS, "--graph", "MODEL", model, "the model"),
    COUNT(BENCH_OPTIONS, "--num_threads", threads, -1, MOST_THREADS, "as --threads"),
    COUNT(BENCH_OPTIONS, "--num_runs", runs, 1, MOST_RUNS, "as --runs"),
    COUNT(BENCH_OPTIONS, "--warmup_runs", warm_up_runs, 0, MOST_RUNS,
          "warm up with N calls, the first included"),
    SWITCH("--enable_op_profiling", profiles, "as --profile; may be =true or =false"),
    SWITCH("--use_gpu", uses_gpu, "as --backend gpu; likewise"),
    SWITCH("--use_xnnpack", uses_xnnpack, "has no effect"),
    WORD(BENCH_OPTIONS, "--xnnpack_weight_cache_file_path", "FILE", weight_cache,
         "as --weight-cache"),

    WORD(INSPECT_OPTIONS, "--graph", "FILE", graph,
         "draw the graph as .svg, .png or .pdf, or write .dot"),
    FLAG(INSPECT_OPTIONS, "--fused", is_fused, "draw it as it runs, after fusion"),

    WORD(COMPARE_OPTIONS, "--plot", "FILE", plot, "draw the layers' errors into an .svg file"),

    WORD(CHAT_OPTIONS, "--prompt", "TEXT", prompt,
         "answer this and end; - reads it from standard input"),
    WORD(CHAT_OPTIONS, "--system", "TEXT", system, "start with this system message"),
    FLAG(CHAT_OPTIONS, "--raw", is_raw, "continue the prompt, without the chat template"),
    COUNT(CHAT_OPTIONS, "--max-tokens", max_tokens, 1, INT32_MAX, "end a reply after N tokens"),
    PLAIN(CHAT_OPTIONS, "--stop", "TEXT", read_repeated, AT(stops),
          "end a reply before this; may be repeated"),
    PLAIN(CHAT_OPTIONS, "--temperature", "T", read_score, AT(temperature),
          "sample at this temperature; 0 takes the likeliest token"),
    COUNT(CHAT_OPTIONS, "--top-k", top_k, -1, INT32_MAX,
          "sample among the N likeliest tokens; -1 for all"),
    PLAIN(CHAT_OPTIONS, "--top-p", "P", read_score, AT(top_p),
          "and among those that together are this likely"),
    COUNT(CHAT_OPTIONS, "--seed", seed, 0, INT32_MAX, "make the same choices each time"),
    WORD(CHAT_OPTIONS, "--chat-template", "FILE", chat_template,
         "use this Jinja template instead of the bundle's"),
    WORD(CHAT_OPTIONS, "--variables", "JSON", variables,
         "for the template, as in {\"enable_thinking\": false}"),
    COUNT(LANGUAGE, "--context", context_length, 2, INT32_MAX,
          "keep at most N tokens of a language model's context"),
    FLAG(CHAT_OPTIONS, "--json", as_json, "print each reply as a line of JSON, with its tokens"),
    COUNT(CHAT_OPTIONS, "--logprobs", alternatives, 0, 100,
          "add their log probabilities, and N alternatives"),

    FLAG(~0U, "--help", wants_help, "show this help"),
    {0},
};

void print_options(unsigned allowed) {
  for (const option *entry = options; entry->name; entry++) {
    if (!(entry->groups & allowed)) continue;
    printf("  %s %-*s%s\n", entry->name, 26 - (int)strlen(entry->name),
           entry->value_name ? entry->value_name : "", entry->help);
  }
}

_Static_assert(RP_LENGTH(options) <= 128, "each option has a bit in `given`");

exit_code refuse_other_options(const settings *chosen, unsigned groups, const char *what) {
  for (size_t i = 0; options[i].name; i++) {
    if (chosen->given[i / 64] >> i % 64 & 1 && !(options[i].groups & groups))
      return FAIL(BAD_USAGE, "%s has no effect on %s", options[i].name, what);
  }
  return SUCCESS;
}

static const option *find_option(const char *word, unsigned allowed) {
  if (strcmp(word, "-h") == 0) word = "--help";
  const size_t length = strcspn(word, "=");
  for (const option *entry = options; entry->name; entry++) {
    if ((entry->groups & allowed) && strlen(entry->name) == length &&
        memcmp(entry->name, word, length) == 0)
      return entry;
  }
  return NULL;
}

/* Moves `at` past a value that is a word of its own. */
static exit_code read_option(int count, char **words, int *at, unsigned allowed, settings *chosen) {
  const char *word = words[*at], *equals = strchr(word, '=');
  const option *entry = find_option(word, allowed);
  if (!entry) return FAIL(BAD_USAGE, "this command has no option %s; see --help", word);
  const size_t number = (size_t)(entry - options);
  chosen->given[number / 64] |= (uint64_t)1 << number % 64;
  void *field = (char *)chosen + entry->offset;
  if (!entry->read)
    return equals ? FAIL(BAD_USAGE, "%s takes no value", entry->name)
                  : read_switch(entry, NULL, field);
  if (equals) return entry->read(entry, equals + 1, field);
  if (!entry->value_name) return entry->read(entry, NULL, field);
  if (++*at == count) return FAIL(BAD_USAGE, "%s needs a value", entry->name);
  return entry->read(entry, words[*at], field);
}

static exit_code reconcile(settings *chosen, unsigned allowed) {
  if (!chosen->model) return FAIL(BAD_USAGE, "no model is given; see --help");
  if (chosen->runs && chosen->seconds > 0)
    return FAIL(BAD_USAGE, "give --runs or --seconds, not both");
  if (chosen->is_fused && !chosen->graph) return FAIL(BAD_USAGE, "--fused needs --graph");
  if (chosen->layers && !chosen->layer_shapes)
    return FAIL(BAD_USAGE, "--input_layer needs --input_layer_shape");
  if (chosen->is_raw && chosen->drawing) return FAIL(BAD_USAGE, "give --raw or --draw, not both");
  if (chosen->is_raw && chosen->kind) return FAIL(BAD_USAGE, "give --raw or --kind, not both");
  if (chosen->is_raw || !(allowed & RESULT_OPTIONS)) chosen->kind = RP_KIND_TENSOR;
  chosen->guesses = !(allowed & (RESULT_OPTIONS | COMPARE_OPTIONS));
  if (chosen->threads < 1) chosen->threads = allowed & CHAT_OPTIONS ? CHAT_THREADS : 1;
  if (chosen->uses_gpu && !chosen->backend) chosen->backend = RP_BACKEND_GPU;
  return SUCCESS;
}

exit_code read_settings(int count, char **words, unsigned allowed, settings *chosen) {
  *chosen = (settings){.threshold = NAN,
                       .warm_up_runs = -1,
                       .seed = -1,
                       .alternatives = -1,
                       .temperature = NAN,
                       .top_p = NAN};
  int operands = 0;
  bool options_ended = false;
  for (int at = 0; at < count; at++) {
    if (options_ended || words[at][0] != '-') {
      words[operands++] = words[at];
    } else if (strcmp(words[at], "--") == 0) {
      options_ended = true;
    } else {
      TRY(read_option(count, words, &at, allowed, chosen));
      if (chosen->wants_help) return SUCCESS;
    }
  }
  const int models = !chosen->model && operands > 0;
  if (models) chosen->model = words[0];
  chosen->inputs = words + models;
  chosen->input_count = operands - models;
  return reconcile(chosen, allowed);
}
