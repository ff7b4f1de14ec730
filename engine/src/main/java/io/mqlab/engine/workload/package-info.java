/** What the clients do, and what all workloads share. */
@NullMarked
package io.mqlab.engine.workload;

import org.jspecify.annotations.NullMarked;
