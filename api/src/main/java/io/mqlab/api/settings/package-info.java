/** Users' own settings files: their keys, and what became of each. */
@NullMarked
package io.mqlab.api.settings;

import org.jspecify.annotations.NullMarked;
