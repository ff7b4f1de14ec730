/** What {@code --listen} serves to Prometheus. */
@NullMarked
package io.mqlab.report.metrics;

import org.jspecify.annotations.NullMarked;
