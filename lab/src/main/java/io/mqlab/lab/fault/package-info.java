/**
 * Each fault is a {@link Fault}, listed in {@link Faults}. The {@link Nemesis} injects them, by a
 * timeline or on a seeded schedule.
 */
@NullMarked
package io.mqlab.lab.fault;

import org.jspecify.annotations.NullMarked;
