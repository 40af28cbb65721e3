/* It is metadata.json, or in older files the only packed file, which holds a Python literal. */
#include "tasks/families/yolo.h"
#include "text/text_file.h"

static rp_status read_fields(rp_task *task, const cJSON *root, rp_yolo_metadata *metadata) {
  if (!rp_member(root, "names") || !rp_member(root, "stride")) return RP_OK;
  const char *kind = cJSON_GetStringValue(rp_member(root, "task")),
             *head = cJSON_GetStringValue(rp_member(root, "head"));
  snprintf(metadata->task, sizeof metadata->task, "%s",
           rp_mentions(head, "rtdetr") ? "RT-DETR"
           : kind                      ? kind
                                       : "");
  rp_document_index(cJSON_GetArrayItem(rp_member(root, "imgsz"), 0), &metadata->side);
  rp_document_index(cJSON_GetArrayItem(rp_member(root, "kpt_shape"), 0), &metadata->point_count);
  rp_document_index(cJSON_GetArrayItem(rp_member(root, "kpt_shape"), 1), &metadata->point_length);
  RP_TRY(rp_names_from_tree(&task->memory, root, &metadata->names));
  metadata->is_present = true;
  return RP_OK;
}

static rp_status read_member(rp_task *task, const char *name, rp_yolo_metadata *metadata) {
  rp_string text;
  RP_TRY(rp_read_packed_file(task->network, name, &task->scratch, &text));
  if (!rp_starts_with(text, "{")) return RP_OK;
  cJSON *root;
  RP_TRY(rp_parse_document(text, &root));
  const rp_status status = read_fields(task, root, metadata);
  cJSON_Delete(root);
  return status;
}

rp_status rp_read_yolo_metadata(rp_task *task, rp_yolo_metadata *metadata) {
  *metadata = (rp_yolo_metadata){0};
  const rp_zip *files = &task->network->files;
  const rp_zip_member *member = rp_zip_find(files, "metadata.json");
  if (!member && files->count == 1 && rp_mentions(files->members->name, "meta"))
    member = files->members;
  const rp_status status = member ? read_member(task, member->name, metadata) : RP_OK;
  if (status == RP_OK || status == RP_OUT_OF_MEMORY) return status;
  rp_note(&task->settings, "ignoring the model's %s: %s", member->name, rp_error_message());
  *metadata = (rp_yolo_metadata){0};
  return RP_OK;
}
