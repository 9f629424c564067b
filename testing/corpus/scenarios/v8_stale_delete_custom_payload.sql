-- about: Under a payload that lets the later record win, a delete with a lower ordering value than the base row's. Cut down from a drawn table.
-- writer: 1.0.2
-- tags: payload, deletes, commit-time
-- trust: 1.2.0
-- note: 1.0.2 settles a delete by its ordering value without asking the payload, and keeps id 1. The connector follows 1.2.0.
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.payload.class=org.apache.hudi.common.model.AWSDmsAvroPayload;
!columns Op STRING, id INT, part STRING, ts INT;
!write insert VALUES ('I', 1, 'bolt', 10), ('I', 2, 'nut', 10), ('I', 3, 'cog', 10);
!write upsert VALUES ('D', 1, 'bolt', 5), ('D', 2, 'nut', 20), ('U', 3, 'cog-lower', 5);
