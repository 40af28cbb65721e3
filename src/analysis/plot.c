/* The scale is logarithmic, from 0.1% to 1000%. Nothing in the picture comes from the model but the
 * operators' names, and of those only letters, digits and underscores. */
#include <math.h>

#include "analysis/layers.h"

enum { LEFT = 70, TOP = 50, WIDTH = 800, HEIGHT = 320, DECADES = 4 };

static double y_of(double error) {
  return TOP + HEIGHT * (1 - fmin(fmax(log10(1000 * error) / DECADES, 0), 1));
}

static void draw_axes(FILE *file, const rp_layer_list *layers) {
  for (int decade = 0; decade <= DECADES; decade++) {
    const double error = pow(10, decade - 3), y = y_of(error);
    fprintf(file,
            "<path d='M%d %.1fh%d' stroke='#ddd'/><text x='%d' y='%.1f' "
            "text-anchor='end'>%g%%</text>\n",
            LEFT, y, WIDTH, LEFT - 8, y + 4, 100 * error);
  }
  for (size_t i = 0; i < layers->count; i += layers->count / 16 + 1)
    fprintf(file, "<text x='%.1f' y='%d' text-anchor='middle'>%d</text>\n",
            LEFT + WIDTH * ((double)i + 0.5) / (double)layers->count, TOP + HEIGHT + 20,
            layers->items[i].node);
  fprintf(file,
          "<text x='%d' y='%d' text-anchor='middle'>node</text>\n"
          "<text x='%d' y='30'>Error against the float model. Bars: the layer's own, in red if it "
          "spoils an output. Line: the total.</text>\n",
          LEFT + WIDTH / 2, TOP + HEIGHT + 42, LEFT);
}

void rp_plot_layers(FILE *file, const rp_layer_list *layers) {
  const double step = (double)WIDTH / (double)layers->count;
  fprintf(file,
          "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' "
          "font-size='14'>\n"
          "<rect width='100%%' height='100%%' fill='white'/>\n",
          LEFT + WIDTH + 20, TOP + HEIGHT + 60);
  draw_axes(file, layers);
  for (size_t i = 0; i < layers->count; i++) {
    const rp_compared_layer *each = &layers->items[i];
    const double error = rp_relative_error(each->own), y = y_of(error);
    const int length =
        (int)strspn(each->op, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    fprintf(file,
            "<rect x='%.2f' y='%.1f' width='%.2f' height='%.1f' fill='%s'><title>node %d, %.*s: "
            "%.1f%%</title></rect>\n",
            LEFT + step * ((double)i + 0.1), y, 0.8 * step, TOP + HEIGHT - y,
            each->is_wrong ? "#c2333f" : "#8fb3d9", each->node, length, each->op, 100 * error);
  }
  fputs("<polyline fill='none' stroke='#222' stroke-width='2' points='", file);
  for (size_t i = 0; i < layers->count; i++)
    fprintf(file, "%.1f,%.1f ", LEFT + step * ((double)i + 0.5),
            y_of(rp_relative_error(layers->items[i].total)));
  fputs("'/>\n</svg>\n", file);
}
