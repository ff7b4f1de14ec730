/**
 * From a recorded run to its result. Nothing here has a clock, a file or a broker, and only the
 * time limit of {@link io.mqlab.engine.judge.Checking} has a thread.
 */
@NullMarked
package io.mqlab.engine.judge;

import org.jspecify.annotations.NullMarked;
