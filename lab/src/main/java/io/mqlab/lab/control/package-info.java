/** The socket on which a cluster that is up takes orders. */
@NullMarked
package io.mqlab.lab.control;

import org.jspecify.annotations.NullMarked;
