/* What nearly every file of the plugin includes.  The build reads it once, which nearly halves its
   time.  Each file still names its own needs: the linter reads it without this. */
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>
