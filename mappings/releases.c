#include "mappings/releases.h"

static const RocmRelease RELEASES[] = {
    {VERSION(10, 0), VERSION(7, 15), 23, 23}, {VERSION(7, 14), VERSION(7, 14), 23, 23},
    {VERSION(7, 2), VERSION(7, 2), 22, 19},   {VERSION(7, 1), VERSION(7, 1), 20, 19},
    {VERSION(7, 0), VERSION(7, 0), 20, 19},   {VERSION(6, 4), VERSION(6, 4), 19, 18},
    {VERSION(6, 3), VERSION(6, 3), 18, 18},   {VERSION(6, 2), VERSION(6, 2), 18, 18},
    {VERSION(6, 1), VERSION(6, 1), 17, 17},   {VERSION(6, 0), VERSION(6, 0), 17, 17},
    {VERSION(5, 7), VERSION(5, 7), 17, 17},
};

const RocmRelease *rocm_release_at(size_t index) {
  return index < COUNT_OF(RELEASES) ? &RELEASES[index] : NULL;
}

const RocmRelease *rocm_release_for(Version rocm) {
  size_t index = 0;
  while (index + 1 < COUNT_OF(RELEASES) && RELEASES[index].rocm > rocm) index++;
  return &RELEASES[index];
}

Version rocm_version_of_hip(Version hip) {
  const RocmRelease *release = RELEASES;
  while (release->hip > hip && release + 1 < RELEASES + COUNT_OF(RELEASES)) release++;
  return release->hip <= hip && hip < release->rocm ? release->rocm : hip;
}
