/** A relay in user space, which carries, cuts and delays the links of nodes on loopback. */
@NullMarked
package io.mqlab.lab.relay;

import org.jspecify.annotations.NullMarked;
