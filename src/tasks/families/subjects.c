#include "tasks/families/subjects.h"

#include "tasks/elements.h"

rp_status rp_sighted_values(const rp_sighting *seen, size_t count, int skipped,
                            const float **values) {
  const rp_port *port = rp_output_with(seen->network, count, skipped);
  if (!port || rp_shape_count(&port->tensor->shape) != count)
    return RP_BAD_MODEL("the landmark model has not given the %zu values that it declares", count);
  RP_HAVE(*values = rp_values_of(port->tensor, &seen->task->results));
  return RP_OK;
}

rp_status rp_read_world_points(rp_sighting *seen, size_t count, int skipped) {
  if (!rp_output_with(seen->network, count, skipped)) return RP_OK;
  const float *values;
  RP_TRY(rp_sighted_values(seen, count, skipped, &values));
  rp_point *points =
      rp_arena_take(&seen->task->results, (size_t)seen->result.point_count, sizeof *points);
  RP_HAVE(points);
  const float angle = atan2f(seen->place.yu, seen->place.xu), c = cosf(angle), s = sinf(angle);
  for (int i = 0; i < seen->result.point_count; i++, values += 3)
    points[i] = rp_place_point(&(rp_affine){c, -s, 0, s, c, 0}, values[0], values[1], values[2],
                               seen->points[i].score);
  seen->result.world_points = points;
  return RP_OK;
}
