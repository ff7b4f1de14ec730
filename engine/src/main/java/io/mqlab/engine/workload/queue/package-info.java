/** Producers and consumers under load, and the drain after it. */
@NullMarked
package io.mqlab.engine.workload.queue;

import org.jspecify.annotations.NullMarked;
