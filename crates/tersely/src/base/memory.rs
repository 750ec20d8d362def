//! How much memory there is.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

const MIB: f64 = 1024.0 * 1024.0;
const GIB: f64 = 1024.0 * MIB;

/// The bytes of this machine, its container or this process, whichever is least.
pub(crate) fn available_memory() -> u64 {
    let limits = system_limits().into_iter().flatten().chain([address_space()]);
    limits.flatten().filter(|&limit| limit > 0).min().unwrap_or(u64::MAX)
}

fn system_limits() -> Option<[Option<u64>; 3]> {
    let only_ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let mut system = System::new_with_specifics(only_ram).ok()?;
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    Some([Some(system.total_memory()), container, own_cgroup(&mut system)])
}

/// The least limit of this process's cgroup and of those around it, on Linux.
fn own_cgroup(system: &mut System) -> Option<u64> {
    let process = sysinfo::get_current_pid().ok()?;
    let nothing_else = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, nothing_else);
    Some(system.process(process)?.cgroup_limits()?.total_memory)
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
