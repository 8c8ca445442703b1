// The toolkit's header names objects of the driver API, which warpreel does not have. Older
// programs include it all the same.
#include "nvToolsExt.h"
