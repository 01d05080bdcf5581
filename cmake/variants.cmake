# Every compiled pipeline. A row stands for each combination of its lists:
#
#   bromide_variants(<generator>
#       TYPES <input>[:<output>]...
#       [CHANNELS <count or any>...]   default: any, a run-time value
#       [MODES <word>...]              forms of the op that its generator knows by name
#       [BACKENDS <backend>...]        default: host cuda opencl
#       [PARAMETERS <name=value>...])  tile sizes and the like, which its generator declares
#
# At run time, a variant for the exact channel count wins over one for any.

bromide_variants(fill TYPES uint8 uint32)

bromide_variants(luma TYPES uint8 uint16 float32)
bromide_variants(visibility_mask TYPES uint8:uint8 uint16:uint8 float32:uint8)

bromide_variants(histogram TYPES uint8:uint64 uint16:uint64 float32:uint64 MODES all masked)
bromide_variants(finite_range TYPES float32:int32 MODES all masked)

bromide_variants(transfer TYPES uint8 uint16 float32)
