/**
 * How a run's shards keep in step through the broker.
 *
 * <ol>
 *   <li>Shard 0 creates the topics, whose names start with {@code mqlab-} and a hash of the run id.
 *       No other shard creates or deletes anything but its own heartbeat, and {@code --topic} is
 *       left in place.
 *   <li>It waits for every shard to report. A shard that comes later is turned away before it has
 *       read a message.
 *   <li>When every consumer has its partitions and every clock is set, all start.
 *   <li>All consumers stay until every producer has finished and the deliveries add up.
 *   <li>If deliveries do not add up, and cease for a quarter of {@code --drain-timeout} (at least 3
 *       s), the other shards leave. Shard 0 takes over their consumers and drains to a certain end,
 *       as a single process does. Only then can a message be {@code lost}.
 *   <li>Shard 0 deletes the topics once every other shard has said that it has left. It also waits
 *       for any process that it turned away to leave or fall silent.
 * </ol>
 */
@NullMarked
package io.mqlab.engine.run.shard;

import org.jspecify.annotations.NullMarked;
