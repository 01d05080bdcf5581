#pragma once

// Everything in the core library. Files are in <bromide/io.h>.

#include <bromide/add.h>
#include <bromide/apply.h>
#include <bromide/blur.h>
#include <bromide/channels.h>
#include <bromide/colours.h>
#include <bromide/convert.h>
#include <bromide/copy.h>
#include <bromide/device.h>
#include <bromide/error.h>
#include <bromide/exact_match.h>
#include <bromide/fit.h>
#include <bromide/histogram.h>
#include <bromide/image.h>
#include <bromide/look.h>
#include <bromide/match_histograms.h>
#include <bromide/pixels.h>
#include <bromide/profile.h>
#include <bromide/progress.h>
#include <bromide/scan.h>
#include <bromide/smooth.h>
#include <bromide/table.h>
#include <bromide/transfer.h>
#include <bromide/transpose.h>
#include <bromide/view.h>
