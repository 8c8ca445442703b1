# The measures that a slide may ask of a program's JSON report. Each covers all of its launches.
def total(counter): [.launches[] | counter] | add;
def percent: "\(100 * . | round)%";

# The numbers that the program printed after a name: row("out")[3].
def row(name):
  first($output | split("\n")[] | select(startswith(name + " ")))[name | length:]
  | [scan("-?[0-9]+(?:[.][0-9]+)?") | tonumber];

# What the check of a result in floats printed.
def worst_error: $output | capture("error is (?<n>[^,]*)").n;
def allowed_error: $output | capture("and (?<n>[^ ]*) is allowed").n;

def launch(number): .launches |= [.[number]];
def launches: .launches | length;
def blocks: total(.grid[0] * .grid[1] * .grid[2]);
def threads: total(.grid[0] * .grid[1] * .grid[2] * .block[0] * .block[1] * .block[2]);
def combines: total(.combines);
def work: total(.work);
def span: total(.span);
def instructions: total(.warp_instructions);
def utilization: total(.lane_instructions) / (32 * instructions) | percent;
def divergent: total(.divergent_branches);
def load_sectors: total(.global_load.sectors);
def store_sectors: total(.global_store.sectors);
def sectors: load_sectors + store_sectors;
def bytes: 32 * sectors;
def used: total(.global_load.bytes) / (32 * load_sectors) | percent;
def conflicts: total(.shared_load.bank_conflicts + .shared_store.bank_conflicts);
def atomics: total(.global_atomic.operations);
def shared_bytes: .launches[0].shared_bytes;

# Loads by lanes, where every request is by a whole warp.
def global_loads: 32 * total(.global_load.requests);
def shared_loads: 32 * total(.shared_load.requests);

# These are about block 0 of the first launch, in the steps whose phase matches a pattern.
def steps(phase): .launches[0].steps | map(select(.phase | test(phase)));
def rounds(phase): steps(phase) | map(.rounds) | add;
def barriers: .launches[0].steps | length - 1;
def ticks(phase; processors): steps(phase) | map(.combines / processors | ceil) | add;

# From the start of one operation to the end of the last of some more, on the model's clock.
def microseconds(first; count):
  .operations[first:first + count] | ((map(.end_ns) | max) - .[0].start_ns) / 1000 | round;
def copies_us:
  [.operations[] | select(.kind | test("copy")) | .end_ns - .start_ns] | add / 1000 | round;

# From the estimate. The last two are about the first launch.
def estimated_us: total(.estimate.ns) / 1000 | round;
def kernel_us(number): launch(number) | estimated_us;
def resident_blocks: .launches[0].estimate.blocks_per_sm;
def block_registers: .launches[0] | 8 * (.estimate.registers / 8 | ceil) * .block[0] * .block[1];
def resident_warps: .launches[0].estimate.resident_warps;

# For a roofline. Rates are in billions a second. Work is taken to be accesses of 4 bytes, and an
# SM's L1 and shared memory to serve one to each of 32 lanes in a cycle.
def flops: total(.estimate.flops);
def flop_rate: flops / total(.estimate.ns);
def intensity:
  flops / total(.estimate | [.dram_read_bytes + .dram_write_bytes, .footprint_bytes] | max);
def lane_intensity: flops / (4 * work);
def peak_rate: .gpu.float_mflops / 1000;
def dram_rate: .gpu.dram_mb_per_s / 1000;
def l1_rate: .gpu | 4 * 32 * .sm_count * .clock_mhz / 1000;

# These are about a GPU's description.
def dram_ns: 1000 * .timing.dram_latency / .sm.clock_mhz;
def bytes_in_flight: dram_ns * .timing.dram_bytes_per_ns;

def whole(number): number | round;
def tenths(number): 10 * number | round / 10;
