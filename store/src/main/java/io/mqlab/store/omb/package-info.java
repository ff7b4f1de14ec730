/** The OpenMessaging Benchmark's workload and driver files. */
@NullMarked
package io.mqlab.store.omb;

import org.jspecify.annotations.NullMarked;
