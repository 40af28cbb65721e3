/* Folds across a team: TEAM neighbouring work-items, a power of two that divides the work-group.
 * `member` is a work-item's number within its team. */
#define SUM(x, y) ((x) + (y))
#define PRODUCT(x, y) ((x) * (y))
#define LARGEST(x, y) ((y) > (x) ? (y) : (x))
#define SMALLEST(x, y) ((y) < (x) ? (y) : (x))

/* Leaves the fold of all members' values in each member's. The whole work-group must come here.
 * `board` is local memory with room for a value from each of its work-items. */
#define SHARE(value, fold, board) SHARE_AMONG(TEAM, value, fold, board)

#if !defined(GROUP)
#define SHARE_AMONG(team, value, fold, board)
#elif defined(SHUFFLE_XOR)
#define SHARE_AMONG(team, value, fold, board)                                                \
  UNROLLED for (int reach_ = 1; reach_ < team && reach_ < 32; reach_ *= 2) {                 \
    const auto other_ = SHUFFLE_XOR(value, reach_);                                          \
    value = fold(value, other_);                                                             \
  }                                                                                          \
  if (team > 32) {                                                                           \
    const int first_ = get_local_id(0) / team * (team / 32);                                 \
    BARRIER;                                                                                 \
    if (get_local_id(0) % 32 == 0) board[get_local_id(0) / 32] = value;                      \
    BARRIER;                                                                                 \
    value = board[first_];                                                                   \
    UNROLLED for (int w_ = 1; w_ < team / 32; w_++) value = fold(value, board[first_ + w_]); \
  }
#else
/* Two rounds take fewer barriers than a tree. In the first, eight members fold a share each. */
#define SHARE_AMONG(team, value, fold, board)                                                     \
  {                                                                                               \
    const int own_ = get_local_id(0), first_ = own_ - own_ % (team);                              \
    BARRIER;                                                                                      \
    board[own_] = value;                                                                          \
    BARRIER;                                                                                      \
    if (team > 8) {                                                                               \
      if (own_ - first_ < 8) {                                                                    \
        for (int i_ = 8; i_ < team; i_ += 8) value = fold(value, board[own_ + i_]);               \
        board[own_] = value;                                                                      \
      }                                                                                           \
      BARRIER;                                                                                    \
    }                                                                                             \
    value = board[first_];                                                                        \
    UNROLLED for (int i_ = 1; i_ < team && i_ < 8; i_++) value = fold(value, board[first_ + i_]); \
  }
#endif
