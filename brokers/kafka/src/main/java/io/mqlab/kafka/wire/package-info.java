/**
 * A producer that costs so little that the broker is the limit. Each runs on one thread: {@pipeline
 * io.mqlab.kafka.wire.Packer} fills batches, each partition's {@pipeline io.mqlab.kafka.wire.Lane}
 * decides what may go and what has become of it, and a {@pipeline io.mqlab.kafka.wire.Link} to each
 * broker carries the requests.
 */
@NullMarked
package io.mqlab.kafka.wire;

import org.jspecify.annotations.NullMarked;
