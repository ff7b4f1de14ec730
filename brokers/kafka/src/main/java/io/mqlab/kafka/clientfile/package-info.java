/** What applications' own files mean, in the Java client's terms. */
@NullMarked
package io.mqlab.kafka.clientfile;

import org.jspecify.annotations.NullMarked;
