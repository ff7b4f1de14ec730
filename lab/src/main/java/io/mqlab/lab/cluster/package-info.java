/** The hosts of one run, and the processes of a cluster that mqlab starts on them. */
@NullMarked
package io.mqlab.lab.cluster;

import org.jspecify.annotations.NullMarked;
