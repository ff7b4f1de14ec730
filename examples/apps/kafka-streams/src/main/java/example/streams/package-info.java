/** An application on Kafka Streams with a usual bug, and its mended twin. */
@NullMarked
package example.streams;

import org.jspecify.annotations.NullMarked;
