/* Remembers the digests of large files by their stamps, as git's index does, so that a file which
 * has not been written since is not read again. The memo is a small file of its own, and holds the
 * latest few. Neither function fails: a memo that is lost only costs time. */
#ifndef RP_GRAPH_DIGEST_MEMO_H
#define RP_GRAPH_DIGEST_MEMO_H

#include "base/files.h"

/* A stamp of 0 is never known, nor kept. */
bool rp_recall_digest(const char *memo, rp_file_stamp stamp, uint64_t *digest);
void rp_remember_digest(const char *memo, rp_file_stamp stamp, uint64_t digest);

#endif
