/** The workload that runs the user's application, feeds it and reads its results. */
@NullMarked
package io.mqlab.engine.workload.app;

import org.jspecify.annotations.NullMarked;
