/** Reading users' own client, broker and driver files. */
@NullMarked
package io.mqlab.kafka.files;

import org.jspecify.annotations.NullMarked;
