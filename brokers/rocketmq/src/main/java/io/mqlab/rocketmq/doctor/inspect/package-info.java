/** Watching a cluster, and the snapshot that this gives. */
@NullMarked
package io.mqlab.rocketmq.doctor.inspect;

import org.jspecify.annotations.NullMarked;
