/** A JUnit 5 extension, {@link io.mqlab.junit.MqlabCluster}. It runs mqlab as another process. */
@NullMarked
package io.mqlab.junit;

import org.jspecify.annotations.NullMarked;
