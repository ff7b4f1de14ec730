/** What every part of a run shares: its identity, clock and threads. */
@NullMarked
package io.mqlab.engine;

import org.jspecify.annotations.NullMarked;
