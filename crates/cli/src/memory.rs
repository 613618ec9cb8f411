//! How much memory there is.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The machine's memory, or the least limit of this process's cgroup and those above it.
/// `System::cgroup_limits` would read only the topmost, which misses a scheduler's.
pub fn available() -> Option<u64> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, nothing);
    let limits = system.process(id).and_then(|process| process.cgroup_limits());
    Some(limits.map_or(system.total_memory(), |limits| limits.total_memory)).filter(|&n| n > 0)
}

/// The default limit on memory, in bytes.
pub fn default_limit() -> u64 {
    available().unwrap_or(8 << 30) / 2
}
