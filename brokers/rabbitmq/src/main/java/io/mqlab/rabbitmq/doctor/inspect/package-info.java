/** Watching a cluster, and the snapshot that this gives. */
@NullMarked
package io.mqlab.rabbitmq.doctor.inspect;

import org.jspecify.annotations.NullMarked;
