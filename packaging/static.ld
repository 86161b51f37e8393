/* Unwind tables are a tenth of a static binary, and only pthread_exit and pthread_cancel would
   read them. The start-up files keep theirs, whose ends they refer to. */
SECTIONS { /DISCARD/ : { *(EXCLUDE_FILE(*crt*.o) .eh_frame) } } INSERT BEFORE .eh_frame;
