/** Latencies, rates and gauges, as they are measured. */
@NullMarked
package io.mqlab.engine.record.measure;

import org.jspecify.annotations.NullMarked;
