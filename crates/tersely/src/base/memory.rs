//! How much memory there is.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

const MIB: f64 = 1024.0 * 1024.0;
const GIB: f64 = 1024.0 * MIB;

/// The bytes of this machine, its container or this process, whichever is least.
pub(crate) fn available_memory() -> u64 {
    let only_ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(only_ram);
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    let limits = [Some(system.total_memory()), container, address_space()];
    limits.into_iter().flatten().filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}

/// The limit of `ulimit -v`, on Linux.
fn address_space() -> Option<u64> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    let columns = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    let soft_limit = columns.split_whitespace().next()?;
    soft_limit.parse().ok()
}

/// Shows a number of bytes in MiB or GiB.
pub(super) fn readable(bytes: u64) -> String {
    let bytes = bytes as f64;
    if bytes < GIB { format!("{:.1} MiB", bytes / MIB) } else { format!("{:.1} GiB", bytes / GIB) }
}
