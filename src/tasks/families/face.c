/* The face mesh, and its blendshapes. */
#include "tasks/elements.h"
#include "tasks/families/subjects.h"

enum { MESH_POINTS = 468, IRIS_POINTS = 10, IRIS_EDGES = 8, RIGHT_EYE = 33, LEFT_EYE = 263 };

/* The outline, the lips, the eyes, the brows, and last the irises. */
static const int edges[][2] = {
    {10, 338},  {338, 297}, {297, 332}, {332, 284}, {284, 251}, {251, 389}, {389, 356}, {356, 454},
    {454, 323}, {323, 361}, {361, 288}, {288, 397}, {397, 365}, {365, 379}, {379, 378}, {378, 400},
    {400, 377}, {377, 152}, {152, 148}, {148, 176}, {176, 149}, {149, 150}, {150, 136}, {136, 172},
    {172, 58},  {58, 132},  {132, 93},  {93, 234},  {234, 127}, {127, 162}, {162, 21},  {21, 54},
    {54, 103},  {103, 67},  {67, 109},  {109, 10},  {61, 146},  {146, 91},  {91, 181},  {181, 84},
    {84, 17},   {17, 314},  {314, 405}, {405, 321}, {321, 375}, {375, 291}, {291, 409}, {409, 270},
    {270, 269}, {269, 267}, {267, 0},   {0, 37},    {37, 39},   {39, 40},   {40, 185},  {185, 61},
    {78, 95},   {95, 88},   {88, 178},  {178, 87},  {87, 14},   {14, 317},  {317, 402}, {402, 318},
    {318, 324}, {324, 308}, {308, 415}, {415, 310}, {310, 311}, {311, 312}, {312, 13},  {13, 82},
    {82, 81},   {81, 80},   {80, 191},  {191, 78},  {263, 249}, {249, 390}, {390, 373}, {373, 374},
    {374, 380}, {380, 381}, {381, 382}, {382, 362}, {362, 398}, {398, 384}, {384, 385}, {385, 386},
    {386, 387}, {387, 388}, {388, 466}, {466, 263}, {33, 7},    {7, 163},   {163, 144}, {144, 145},
    {145, 153}, {153, 154}, {154, 155}, {155, 133}, {133, 173}, {173, 157}, {157, 158}, {158, 159},
    {159, 160}, {160, 161}, {161, 246}, {246, 33},  {276, 283}, {283, 282}, {282, 295}, {295, 285},
    {300, 293}, {293, 334}, {334, 296}, {296, 336}, {46, 53},   {53, 52},   {52, 65},   {65, 55},
    {70, 63},   {63, 105},  {105, 66},  {66, 107},  {469, 470}, {470, 471}, {471, 472}, {472, 469},
    {474, 475}, {475, 476}, {476, 477}, {477, 474}};

/* The first two keypoints are the eyes. */
static rp_region region_of(const rp_result *detection) {
  return rp_square_around(detection->box,
                          rp_angle_for(detection->points[0], detection->points[1], 0), 1.5F, 0);
}

static rp_status read_mesh(rp_sighting *seen) {
  const int count = seen->result.point_count;
  const float *values, *logit;
  RP_TRY(rp_sighted_values(seen, 3 * (size_t)count, 0, &values));
  RP_TRY(rp_sighted_values(seen, 1, 0, &logit));
  for (int i = 0; i < count; i++, values += 3)
    seen->points[i] = rp_place_point(&seen->place, values[0], values[1], values[2], 1);
  seen->result.label = "face";
  seen->result.score = rp_sigmoid(*logit);
  float box[4];
  rp_bound_points(seen->points, count, box);
  seen->next = rp_square_around(
      box, rp_angle_for(seen->points[RIGHT_EYE], seen->points[LEFT_EYE], 0), 1.5F, 0);
  return RP_OK;
}

#define FACE(points, lines)                                                                   \
  {                                                                                           \
    .name = "face", .detector_points = RP_FACE_KEYPOINTS, .overlap = 0.5F, .usual_count = 1,  \
    .point_count = (points), .is_smoothed = true, .edges = edges, .edge_count = (int)(lines), \
    .outputs = {3 * (size_t)(points), 1}, .region_of = region_of, .read = read_mesh           \
  }

const rp_subject rp_face = FACE(MESH_POINTS, RP_LENGTH(edges) - IRIS_EDGES);
const rp_subject rp_face_with_irises = FACE(MESH_POINTS + IRIS_POINTS, RP_LENGTH(edges));

/* The points that the model of blendshapes takes, and the names of what it gives, in its order. */
static const int16_t used_points[] = {
    0,   1,   4,   5,   6,   7,   8,   10,  13,  14,  17,  21,  33,  37,  39,  40,  46,  52,  53,
    54,  55,  58,  61,  63,  65,  66,  67,  70,  78,  80,  81,  82,  84,  87,  88,  91,  93,  95,
    103, 105, 107, 109, 127, 132, 133, 136, 144, 145, 146, 148, 149, 150, 152, 153, 154, 155, 157,
    158, 159, 160, 161, 162, 163, 168, 172, 173, 176, 178, 181, 185, 191, 195, 197, 234, 246, 249,
    251, 263, 267, 269, 270, 276, 282, 283, 284, 285, 288, 291, 293, 295, 296, 297, 300, 308, 310,
    311, 312, 314, 317, 318, 321, 323, 324, 332, 334, 336, 338, 356, 361, 362, 365, 373, 374, 375,
    377, 378, 379, 380, 381, 382, 384, 385, 386, 387, 388, 389, 390, 397, 398, 400, 402, 405, 409,
    415, 454, 466, 468, 469, 470, 471, 472, 473, 474, 475, 476, 477};
static const char *const blendshape_names[] = {
    "_neutral",         "browDownLeft",      "browDownRight",      "browInnerUp",
    "browOuterUpLeft",  "browOuterUpRight",  "cheekPuff",          "cheekSquintLeft",
    "cheekSquintRight", "eyeBlinkLeft",      "eyeBlinkRight",      "eyeLookDownLeft",
    "eyeLookDownRight", "eyeLookInLeft",     "eyeLookInRight",     "eyeLookOutLeft",
    "eyeLookOutRight",  "eyeLookUpLeft",     "eyeLookUpRight",     "eyeSquintLeft",
    "eyeSquintRight",   "eyeWideLeft",       "eyeWideRight",       "jawForward",
    "jawLeft",          "jawOpen",           "jawRight",           "mouthClose",
    "mouthDimpleLeft",  "mouthDimpleRight",  "mouthFrownLeft",     "mouthFrownRight",
    "mouthFunnel",      "mouthLeft",         "mouthLowerDownLeft", "mouthLowerDownRight",
    "mouthPressLeft",   "mouthPressRight",   "mouthPucker",        "mouthRight",
    "mouthRollLower",   "mouthRollUpper",    "mouthShrugLower",    "mouthShrugUpper",
    "mouthSmileLeft",   "mouthSmileRight",   "mouthStretchLeft",   "mouthStretchRight",
    "mouthUpperUpLeft", "mouthUpperUpRight", "noseSneerLeft",      "noseSneerRight"};

bool rp_makes_blendshapes(const rp_network *network) {
  return network->input_count == 1 &&
         rp_shape_count(&network->inputs->shape) == 2 * RP_LENGTH(used_points) &&
         rp_holds_plain_numbers(network->inputs->tensor->type) &&
         rp_output_with(network, RP_LENGTH(blendshape_names), 0);
}

rp_status rp_find_blendshapes(rp_task *task, const rp_network *network, rp_result *face) {
  for (size_t i = 0; i < RP_LENGTH(used_points); i++) {
    rp_store_value(network->inputs->tensor, 2 * i, face->points[used_points[i]].x);
    rp_store_value(network->inputs->tensor, 2 * i + 1, face->points[used_points[i]].y);
  }
  RP_TRY(rp_runner_invoke(network->runner));
  const float *values;
  RP_TRY(rp_sighted_values(&(rp_sighting){.task = task, .network = network},
                           RP_LENGTH(blendshape_names), 0, &values));
  float *copy = rp_arena_take(&task->results, RP_LENGTH(blendshape_names), sizeof *copy);
  RP_HAVE(copy);
  face->blendshapes = memcpy(copy, values, RP_LENGTH(blendshape_names) * sizeof *copy);
  face->blendshape_names = blendshape_names;
  face->blendshape_count = (int)RP_LENGTH(blendshape_names);
  return RP_OK;
}
