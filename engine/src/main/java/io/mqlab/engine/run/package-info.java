/** The one lifecycle of a run, for one shard or many. */
@NullMarked
package io.mqlab.engine.run;

import org.jspecify.annotations.NullMarked;
