/** How a run's shards keep in step through the broker. */
@NullMarked
package io.mqlab.engine.run.shard;

import org.jspecify.annotations.NullMarked;
