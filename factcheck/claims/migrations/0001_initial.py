import django.db.models.deletion
import django.utils.timezone
import factcheck.claims.models.checks
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Evidence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(blank=True)),
                ('image_link', models.TextField(blank=True)),
                ('image_error', models.TextField(blank=True)),
                ('ocr', models.TextField(blank=True)),
                ('link', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('title', models.TextField(blank=True)),
                ('publisher', models.TextField(blank=True)),
                ('published_on', models.DateField(null=True)),
                ('rating', models.TextField(blank=True)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Image',
            fields=[
                ('sha256', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('lossless', models.BooleanField()),
                ('graphic', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Tag',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('name', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('queue', models.CharField(choices=[('models', 'Models'), ('io', 'Io'), ('train', 'Train')], max_length=8)),
                ('state', models.CharField(choices=[('loading', 'Loading'), ('ready', 'Ready'), ('blocked', 'Blocked')], max_length=8)),
                ('message', models.TextField(blank=True)),
                ('progress', models.FloatField(null=True)),
                ('seen_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Claim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(blank=True)),
                ('image_link', models.TextField(blank=True)),
                ('image_error', models.TextField(blank=True)),
                ('ocr', models.TextField(blank=True)),
                ('link', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('ocr_given', models.BooleanField(default=False)),
                ('language', models.CharField(blank=True, max_length=8)),
                ('group', models.TextField(blank=True)),
                ('private', models.BooleanField(default=False)),
                ('submitter', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='claims', to=settings.AUTH_USER_MODEL)),
                ('image', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='claims.image')),
                ('tags', models.ManyToManyField(related_name='claims', to='claims.tag')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Check',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='queued', max_length=8)),
                ('priority', models.PositiveSmallIntegerField(choices=[(0, 'Person'), (10, 'Bulk'), (20, 'Background')], default=10)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('lease_token', models.CharField(blank=True, max_length=32)),
                ('error', models.TextField(blank=True)),
                ('pairing', models.CharField(choices=[('submitted', 'Submitted'), ('imported', 'Imported'), ('found', 'Found'), ('chosen', 'Chosen')], default='submitted', max_length=12)),
                ('external_id', models.TextField(blank=True)),
                ('row_digest', models.CharField(max_length=64, null=True, unique=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('urgent', models.BooleanField(default=False)),
                ('archived', models.BooleanField(default=False)),
                ('predicted_label', models.CharField(blank=True, max_length=24)),
                ('confidence', models.FloatField(null=True)),
                ('review_rank', models.FloatField(null=True)),
                ('review_state', models.CharField(choices=[('open', 'Not reviewed'), ('second', 'Awaits a second opinion'), ('disputed', 'Disputed'), ('settled', 'Settled')], default='open', max_length=8)),
                ('awaits_review', models.BooleanField(default=True)),
                ('final_label', models.CharField(blank=True, max_length=24)),
                ('final_image_relation', models.CharField(blank=True, max_length=9)),
                ('final_caption', models.CharField(blank=True, max_length=14)),
                ('blind_draw', models.FloatField(default=factcheck.claims.models.checks.draw)),
                ('second_draw', models.FloatField(default=factcheck.claims.models.checks.draw)),
                ('leased_at', models.DateTimeField(null=True)),
                ('leased_until', models.DateTimeField(null=True)),
                ('assignee', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('leased_to', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('claim', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='checks', to='claims.claim')),
                ('evidence', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='checks', to='claims.evidence')),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('description', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('for_check', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='claims.check')),
            ],
        ),
        migrations.AddField(
            model_name='evidence',
            name='image',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='claims.image'),
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('private', models.BooleanField(default=False)),
                ('licence', models.CharField(blank=True, max_length=200)),
                ('upload', models.CharField(blank=True, max_length=100)),
                ('uploaded_as', models.CharField(blank=True, max_length=255)),
                ('format', models.CharField(blank=True, max_length=20)),
                ('mapping', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('draft', 'Not started'), ('running', 'Importing'), ('done', 'Done'), ('cancelled', 'Cancelled'), ('failed', 'Stopped')], default='done', max_length=9)),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('error', models.TextField(blank=True)),
                ('notes', models.JSONField(default=list)),
                ('total', models.PositiveIntegerField(null=True)),
                ('rows_read', models.PositiveIntegerField(default=0)),
                ('added', models.PositiveIntegerField(default=0)),
                ('labelled', models.PositiveIntegerField(default=0)),
                ('bad', models.PositiveIntegerField(default=0)),
                ('problems', models.JSONField(default=list)),
                ('bad_rows_file', models.CharField(blank=True, max_length=100)),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='check',
            name='imported_from',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='checks', to='claims.import'),
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], default='queued', max_length=8)),
                ('priority', models.PositiveSmallIntegerField(choices=[(0, 'Person'), (10, 'Bulk'), (20, 'Background')], default=10)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('lease_token', models.CharField(blank=True, max_length=32)),
                ('error', models.TextField(blank=True)),
                ('queue', models.CharField(choices=[('models', 'Models'), ('io', 'Io'), ('train', 'Train')], max_length=8)),
                ('kind', models.CharField(max_length=40)),
                ('arguments', models.JSONField(default=dict)),
                ('message', models.CharField(blank=True, max_length=200)),
                ('progress', models.FloatField(null=True)),
                ('cancelled', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'indexes': [models.Index(models.F('queue'), models.F('priority'), models.F('id'), condition=models.Q(('due_at__isnull', False)), name='jobs_to_run')],
            },
        ),
        migrations.AddField(
            model_name='import',
            name='job',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='claims.job'),
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('head', 'Refitted head'), ('tuned', 'Fine-tuned'), ('system', 'Published system')], max_length=6)),
                ('origin', models.CharField(choices=[('asked', 'Asked'), ('automatic', 'Automatic'), ('uploaded', 'Uploaded')], max_length=9)),
                ('files', models.JSONField()),
                ('size', models.BigIntegerField()),
                ('profile', models.CharField(blank=True, max_length=20)),
                ('options', models.JSONField(default=dict)),
                ('data_version', models.CharField(blank=True, max_length=16)),
                ('labels', models.PositiveIntegerField(null=True)),
                ('curve', models.JSONField(default=list)),
                ('tuned_on', models.JSONField(default=list)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('comparison', models.JSONField(null=True)),
                ('answers', models.JSONField(default=dict)),
                ('error', models.TextField(blank=True)),
                ('base', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.modelversion')),
                ('baseline', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.modelversion')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='check',
            name='predicted_by',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.modelversion'),
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model_version', models.CharField(max_length=200)),
                ('label', models.CharField(blank=True, max_length=24)),
                ('confidence', models.FloatField(null=True)),
                ('probabilities', models.JSONField(default=dict)),
                ('signals', models.JSONField(default=dict)),
                ('features', models.JSONField(default=dict)),
                ('feature_version', models.CharField(blank=True, max_length=40)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('for_check', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='claims.check')),
                ('made_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='claims.modelversion')),
            ],
        ),
        migrations.AddField(
            model_name='check',
            name='prediction',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='claims.prediction'),
        ),
        migrations.CreateModel(
            name='Promotion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('rolled_back_at', models.DateTimeField(null=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='promotions', to='claims.modelversion')),
            ],
        ),
        migrations.AddIndex(
            model_name='evidence',
            index=models.Index(models.F('image'), models.F('image_error'), condition=models.Q(('image_link__gt', '')), name='evidence_links'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('priority'), models.F('id'), condition=models.Q(('due_at__isnull', False)), name='checks_to_predict'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('review_rank'), models.F('id'), condition=models.Q(('archived', False), ('awaits_review', True)), name='queue_by_rank'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('blind_draw'), condition=models.Q(('archived', False), ('awaits_review', True), ('review_rank__isnull', False)), name='queue_by_draw'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('id'), condition=models.Q(('archived', False), ('awaits_review', True), ('urgent', True)), name='queue_urgent'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('leased_to'), condition=models.Q(('leased_to__isnull', False)), name='checks_by_lease'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('assignee'), models.F('id'), condition=models.Q(('assignee__isnull', False)), name='checks_by_assignee'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('confidence'), models.F('id'), condition=models.Q(('confidence__isnull', False)), name='checks_by_confidence'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('review_state'), models.F('id'), name='checks_by_review_state'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('review_state'), models.F('archived'), models.F('final_label'), models.F('final_caption'), models.F('prediction'), name='checks_by_outcome'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('review_state'), models.F('predicted_by'), condition=models.Q(('archived', False), ('awaits_review', True)), name='queue_by_state'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('status'), models.F('id'), name='checks_by_status'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('id'), condition=models.Q(('archived', True)), name='checks_archived'),
        ),
        migrations.AddIndex(
            model_name='check',
            index=models.Index(models.F('id'), condition=models.Q(('urgent', True)), name='checks_urgent'),
        ),
        migrations.AddConstraint(
            model_name='check',
            constraint=models.CheckConstraint(condition=models.Q(('final_label__in', ['', 'Support_Multimodal', 'Support_Text', 'Insufficient_Multimodal', 'Insufficient_Text', 'Refute'])), name='check_final_label_is_known'),
        ),
        migrations.AddIndex(
            model_name='claim',
            index=models.Index(models.F('image'), models.F('image_error'), condition=models.Q(('image_link__gt', '')), name='claim_links'),
        ),
    ]
