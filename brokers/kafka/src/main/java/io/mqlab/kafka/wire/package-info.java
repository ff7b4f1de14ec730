/**
 * A producer that costs so little that the broker is the limit. Each runs on one thread: {@link
 * io.mqlab.kafka.wire.BatchBuilder} fills batches, each partition's {@link
 * io.mqlab.kafka.wire.PartitionQueue} decides what may go and what has become of it, and a {@link
 * io.mqlab.kafka.wire.BrokerPipeline} to each broker carries the requests.
 */
@NullMarked
package io.mqlab.kafka.wire;

import org.jspecify.annotations.NullMarked;
