/** Workers that do a generator's operations one at a time. */
@NullMarked
package io.mqlab.engine.workload.operation;

import org.jspecify.annotations.NullMarked;
